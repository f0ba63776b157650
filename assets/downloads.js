// The download buttons under tables, figures and networks.
(() => {
  function save(blob, name) {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(blob);
    link.download = name;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  }

  // A spreadsheet would run text that starts like a formula; an apostrophe keeps it text.
  function asText(value) {
    const risky = typeof value === "string" && /^\s*[=+\-@]|^[\t\r]/.test(value);
    return risky && Number.isNaN(Number(value)) ? `'${value}` : value;
  }

  function saveTable(grid, name) {
    dash_ag_grid.getApi(grid.id).exportDataAsCsv({
      fileName: `${name}.csv`,
      processCellCallback: ({ value }) => asText(value),
      processHeaderCallback: ({ column }) => asText(column.getColDef().headerName),
    });
  }

  function saveFigure(plot, name, format) {
    const size = { width: plot.clientWidth, height: plot.clientHeight };
    Plotly.downloadImage(plot, { format, filename: name, scale: format === "png" ? 3 : 1, ...size });
  }

  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-download]");
    if (!button) return;
    const format = button.dataset.download;
    const name = (document.querySelector(".sidebar .simulated") ? "simulated-" : "") + button.dataset.name;
    const holder = button.closest(".downloadable");
    const network = holder.querySelector(".network-canvas");
    if (format === "csv") saveTable(holder.querySelector(".table"), name);
    else if (network) save(dash_clientside.network.image(network, format), `${name}.${format}`);
    else saveFigure(holder.querySelector(".js-plotly-plot"), name, format);
  });
})();
