// New samples on the Ask page. The server keeps nothing, so a new choice sends the files again.
(() => {
  let files = [];
  let choices = "";
  let chosenIn = null;
  let latest = 0;

  const show = (children) => dash_clientside.set_props("ask-calls", { children });

  async function request({ calls: address, limit }) {
    if (files.reduce((sum, file) => sum + file.size, 0) > Number(limit)) {
      return `These files are over the limit of ${limit / 1e6} MB. Compress them, or send fewer.`;
    }
    const body = new FormData();
    for (const file of files) body.append("files", file);
    const headers = { "X-CSRFToken": document.cookie.match(/\b_csrf_token=([^;]*)/)?.[1] };
    try {
      const options = { method: "POST", body, headers };
      return await (await fetch(`${address}?${choices}`, options)).json();
    } catch {
      return "The files could not be read. Check that CROM3TOP is running, and choose them again.";
    }
  }

  async function send(chosen) {
    const zone = document.querySelector("[data-calls]");
    if (!zone || !chosen.length) return;
    [files, chosenIn] = [[...chosen], zone];
    const number = ++latest;
    show(`Reading ${files.map((file) => file.name).join(", ")}…`);
    const result = await request(zone.dataset);
    if (number === latest && zone.isConnected) show(result);
  }

  // Also called when the page is drawn, which forgets any earlier files.
  function choose(aligned, host) {
    const zone = document.querySelector("[data-calls]");
    choices = new URLSearchParams({ host, ...(aligned && { align: "" }) });
    if (zone !== chosenIn) files = [];
    send(files);
  }

  document.addEventListener("click", ({ target }) => {
    if (!target.closest("[data-calls]")) return;
    const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
    input.onchange = () => send(input.files);
    input.click();
  });
  addEventListener("drop", (event) => send(event.dataTransfer.files));

  window.dash_clientside = { ...window.dash_clientside, calls: { choose } };
})();
