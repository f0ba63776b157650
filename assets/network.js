// Gestures on a Cytoscape canvas that its Dash component does not report, and its exports.
(() => {
  function instance(canvas) {
    return [canvas, ...canvas.querySelectorAll("div")].find((div) => div._cyreg)._cyreg.cy;
  }

  function reportPositions(cy, id) {
    const at = (node) => [node.id(), [node.position("x"), node.position("y")]];
    dash_clientside.set_props(`${id}-positions`, { data: Object.fromEntries(cy.nodes().map(at)) });
  }

  // Handlers go on when the pointer first arrives, by which time the canvas exists.
  document.addEventListener("pointerover", ({ target }) => {
    const canvas = target.closest(".network-canvas");
    const cy = canvas && instance(canvas);
    if (!cy || cy.scratch("watched")) return;
    cy.scratch("watched", true);
    cy.on("dragfreeon", () => reportPositions(cy, canvas.id));
    cy.on("mouseover", "*", ({ target }) => {
      canvas.style.cursor = "pointer";
      canvas.title = target.data("label") ?? ""; // long names are cut short on the canvas
    });
    cy.on("mouseout", "*", () => (canvas.style.cursor = canvas.title = ""));
  });

  function zoom(cy, how) {
    if (how === "fit") return cy.fit(undefined, 24);
    const level = cy.zoom() * (how === "plus" ? 1.25 : 0.8);
    if (level > cy.maxZoom()) cy.maxZoom(Math.min(level, 3));
    cy.zoom({ level, renderedPosition: { x: cy.width() / 2, y: cy.height() / 2 } });
  }

  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-zoom]");
    const canvas = button?.closest(".network").querySelector(".network-canvas");
    if (canvas) zoom(instance(canvas), button.dataset.zoom);
  });

  // As when the window goes to a projector.
  addEventListener("resize", () => {
    for (const canvas of document.querySelectorAll(".network-canvas:has(canvas)")) {
      zoom(instance(canvas).resize(), "fit");
    }
  });

  // The legend as elements, in a column to the right of the graph.
  function legendElements(canvas, { x2, y1 }) {
    const keys = canvas.closest(".network").querySelectorAll("[data-shape], [data-edge]");
    return [...keys].flatMap(({ dataset, textContent: label }, row) => {
      const { shape = "ellipse", colour = "white", edge } = dataset;
      const node = (id, x, text, size, classes) => ({
        data: { id, label: text, shape, colour, size },
        position: { x: x2 + x, y: y1 + 12 + 26 * row },
        classes,
      });
      const [source, target] = [`key from ${row}`, `key to ${row}`];
      if (!edge) return [node(target, 73, label, 14, "key")];
      return [
        node(source, 44, "", 1, "anchor"),
        node(target, 80, label, 1, "key anchor"),
        { data: { source, target, width: 1.6, note: "" }, classes: edge },
      ];
    });
  }

  function image(canvas, format) {
    const cy = instance(canvas);
    const legend = cy.add(legendElements(canvas, cy.elements().boundingBox()));
    const options = { full: true, bg: "white" };
    try {
      if (format === "svg") return new Blob([cy.svg(options)], { type: "image/svg+xml" });
      return cy.png({ ...options, output: "blob", maxWidth: 3000, maxHeight: 3000 });
    } finally {
      legend.remove();
    }
  }

  window.dash_clientside = { ...window.dash_clientside, network: { instance, image } };
})();
