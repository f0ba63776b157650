// Dash also calls back when a control is drawn again, and drops the request that is under way, so a
// click could be lost. This passes on only what the user did.
(() => {
  let number = 0;

  function latest() {
    const done = dash_clientside.callback_context.triggered.find(({ value }) => value);
    if (!done) return dash_clientside.no_update;
    const id = done.prop_id.slice(0, done.prop_id.lastIndexOf("."));
    return { id: id.startsWith("{") ? JSON.parse(id) : id, value: done.value, number: ++number };
  }

  window.dash_clientside = { ...window.dash_clientside, gestures: { latest } };
})();
