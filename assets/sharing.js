// Every request says which revision of the project the page was drawn from, so that the server can
// refuse a change that would overwrite someone else's. The page is then drawn again.
(() => {
  const revision = () => document.querySelector("[data-revision]")?.dataset.revision ?? "";

  const fetchPlainly = window.fetch;
  window.fetch = async (address, options = {}) => {
    const headers = new Headers(options.headers);
    headers.set("X-Revision", revision());
    const response = await fetchPlainly(address, { ...options, headers });
    if (response.headers.has("X-Stale")) dash_clientside.navigation.redraw();
    return response;
  };

  const sendPlainly = XMLHttpRequest.prototype.send; // uploads
  XMLHttpRequest.prototype.send = function (body) {
    this.setRequestHeader("X-Revision", revision());
    sendPlainly.call(this, body);
  };

  // Only the address bar knows the question as it now stands.
  function here(gesture) {
    return { ...gesture, to: location.pathname.split("/").pop() + location.search };
  }

  // The back button may lead to another project.
  addEventListener("popstate", () => dash_clientside.set_props("sharing-dialog", { opened: false }));

  document.addEventListener("focusin", ({ target }) => target.closest(".share-link") && target.select?.());

  window.dash_clientside = { ...window.dash_clientside, sharing: { here } };
})();
