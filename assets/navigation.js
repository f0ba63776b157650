// The address bar is the truth about which page is shown; the "address" store follows it.
// dcc.Location is not used because it cannot change the query without redrawing the page.
(() => {
  let visit = 0;

  function redraw() {
    const data = { path: location.pathname, search: location.search, visit: ++visit };
    dash_clientside.set_props("address", { data });
  }

  function go(address) {
    history.pushState({}, "", address);
    scrollTo(0, 0);
    redraw();
  }

  const actions = {
    redraw,
    go,
    move: (path) => go(path + location.search),
    remember: (search) => history.replaceState({}, "", location.pathname + search),
  };

  // Called with no request when the app starts.
  function follow(request) {
    actions[request?.action ?? "redraw"](request?.address);
  }

  addEventListener("popstate", redraw);
  addEventListener("_dashprivate_pushstate", redraw); // sent by dcc.Link and Mantine's links

  window.dash_clientside = { ...window.dash_clientside, navigation: { follow, go, redraw } };
})();
