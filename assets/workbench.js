// The Network page. Gestures become intents, sent one at a time so that none is lost or overtaken.
(() => {
  const REACH = 30; // pixels from a node's middle
  let waiting = [];
  let busy = false;
  let told = ""; // the selection that the panel shows
  let number = 0;
  let timer = null; // runs while a click's effect on the selection settles
  let from = null; // the node that the handle is on
  let connecting = false;

  const page = () => document.querySelector(".network-page");

  function graph() {
    const canvas = page()?.querySelector(".network-canvas");
    return canvas?.querySelector("canvas") ? dash_clientside.network.instance(canvas) : null;
  }

  const keyOf = (edge) => [edge.data("source"), edge.data("target"), edge.data("lag")];

  function selection(cy) {
    const molecules = cy?.nodes(":selected").map((node) => node.id()) ?? [];
    return { molecules, edges: cy?.edges(":selected").map(keyOf) ?? [] };
  }

  function send(intent) {
    waiting.push(intent);
    if (!busy) sendNext();
  }

  function sendNext() {
    const cy = graph();
    const selected = selection(cy);
    const news = JSON.stringify(selected) !== told;
    const intent = waiting.shift();
    if (intent?.do === "select" && !news) return sendNext();
    busy = Boolean(intent && page());
    page()?.setAttribute("aria-busy", busy);
    if (!busy) return;
    if (intent.do === "select") told = JSON.stringify(selected);
    const at = (node) => [node.id(), [node.position("x"), node.position("y")]];
    const positions = Object.fromEntries(cy?.nodes().map(at) ?? []);
    const data = { ...intent, positions, selected, number: ++number };
    dash_clientside.set_props("network-intent", { data });
  }

  function select(cy, { molecules, edges }) {
    const keys = edges.map(String);
    const wanted = cy
      .elements()
      .filter((one) => (one.isNode() ? molecules.includes(one.id()) : keys.includes(`${keyOf(one)}`)));
    cy.elements().difference(wanted).unselect();
    wanted.select();
    told = JSON.stringify(selection(cy));
  }

  // Called with no result when the page is drawn.
  function done(result) {
    if (!result) {
      [waiting, busy, told] = [[], false, JSON.stringify(selection(null))];
      return;
    }
    // A moment later, the canvas has the new elements.
    setTimeout(() => {
      const cy = graph();
      const overtaken = timer || waiting.some((intent) => intent.do === "select");
      if (cy && result.selected && !overtaken) select(cy, result.selected);
      cy?.resize();
      if (result.fit) cy?.fit(undefined, 24);
      sendNext();
    }, 30);
  }

  function selectionChanged() {
    clearTimeout(timer);
    timer = setTimeout(() => {
      timer = null;
      send({ do: "select" });
    }, 20);
  }

  function watch(cy) {
    if (cy.scratch("workbench")) return;
    cy.scratch("workbench", true);
    cy.on("tap boxend", selectionChanged);
    cy.on("dragfreeon", () => send({ do: "place" }));
    cy.on("dbltap", "node", ({ target }) => send({ do: "expand", molecules: [target.id()] }));
  }

  function pointer({ clientX, clientY }, cy) {
    const box = cy.container().getBoundingClientRect();
    return { x: clientX - box.left, y: clientY - box.top };
  }

  function nodeAt(cy, { x, y }) {
    const away = (node) => Math.hypot(node.renderedPosition("x") - x, node.renderedPosition("y") - y);
    const { value, ele } = cy.nodes().min(away);
    return value < REACH + 6 * cy.zoom() ? ele : null;
  }

  function showHandle(handle, node) {
    from = node;
    handle.classList.toggle("shown", Boolean(node));
    if (!node) return;
    const { x, y } = node.renderedPosition();
    const off = node.renderedWidth() / 2 + 3;
    Object.assign(handle.style, { left: `${x + off}px`, top: `${y - off}px` });
  }

  function showLine(start, end) {
    const [dx, dy] = [end.x - start.x, end.y - start.y];
    Object.assign(page().querySelector(".connect-line").style, {
      left: `${start.x}px`,
      top: `${start.y}px`,
      width: `${Math.hypot(dx, dy)}px`,
      rotate: `${Math.atan2(dy, dx)}rad`,
    });
  }

  document.addEventListener("pointermove", (event) => {
    const cy = graph();
    if (!cy) return;
    watch(cy);
    const handle = page().querySelector(".connect-handle");
    if (!handle) return;
    const at = pointer(event, cy);
    if (connecting) showLine(from.renderedPosition(), nodeAt(cy, at)?.renderedPosition() ?? at);
    else if (!handle.contains(event.target)) {
      const idle = !event.buttons && event.target.closest(".network-canvas");
      showHandle(handle, idle ? nodeAt(cy, at) : null);
    }
  });

  document.addEventListener("pointerdown", (event) => {
    const cy = graph();
    if (cy) watch(cy);
    connecting = Boolean(from && event.target.closest(".connect-handle"));
    if (connecting) event.preventDefault();
  });

  document.addEventListener("pointerup", (event) => {
    const cy = connecting && graph();
    connecting = false;
    if (!cy) return;
    const to = nodeAt(cy, pointer(event, cy));
    showLine(from.renderedPosition(), from.renderedPosition());
    if (to && to !== from) send({ do: "add", source: from.id(), target: to.id() });
    showHandle(page().querySelector(".connect-handle"), null);
  });

  const intentOf = (control) => JSON.parse(control.dataset.intent);

  document.addEventListener("click", ({ target }) => {
    const button = target.closest("button[data-intent]");
    if (button) send(intentOf(button));
  });

  const sendsOnChange = (form) => !form.querySelector("[type=submit]");

  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (!form.dataset.intent) return;
    event.preventDefault();
    if (!sendsOnChange(form)) send({ ...intentOf(form), ...Object.fromEntries(new FormData(form)) });
  });

  document.addEventListener("change", ({ target: { form, name, value } }) => {
    if (form?.dataset.intent && sendsOnChange(form)) send({ ...intentOf(form), [name]: value });
  });

  document.addEventListener("keydown", (event) => {
    const typing = event.target.closest("input:not([type=radio]), textarea");
    if (typing || !document.querySelector("#network-history [data-intent]")) return;
    const key = event.key.toLowerCase();
    const { edges } = selection(graph());
    if ((event.ctrlKey || event.metaKey) && (key === "z" || key === "y")) {
      send({ do: key === "y" || event.shiftKey ? "redo" : "undo" });
    } else if ((key === "delete" || key === "backspace") && edges.length) {
      send({ do: "remove", edges });
    } else return;
    event.preventDefault();
  });

  window.dash_clientside = { ...window.dash_clientside, workbench: { done } };
})();
