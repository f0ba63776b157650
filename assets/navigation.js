// The address bar is the truth about which page is shown; the "address" store follows it.
// dcc.Location is not used because it cannot change the query without redrawing the page.
(() => {
  let visit = 0;
  let tour = {}; // the tour's step, if one is under way, and the project that it is in

  const project = () => location.pathname.replace(/[^/]*$/, "");

  function redraw() {
    tour = { step: new URLSearchParams(location.search).get("tour"), project: project() };
    const data = { path: location.pathname, search: location.search, visit: ++visit };
    dash_clientside.set_props("address", { data });
  }

  function go(address) {
    history.pushState({}, "", address);
    scrollTo(0, 0);
    arrive();
  }

  function arrive() {
    remember(location.search);
    redraw();
  }

  // The tour stays on while she asks her own questions, or looks at the demo's other pages.
  function remember(search) {
    const touring = tour.step && tour.project === project() && !new URLSearchParams(search).has("tour");
    const step = touring ? `${search ? "&" : "?"}tour=${encodeURIComponent(tour.step)}` : "";
    history.replaceState({}, "", location.pathname + search + step);
  }

  function endTour() {
    const address = new URL(location);
    address.searchParams.delete("tour");
    tour = {};
    go(address);
  }

  const actions = {
    redraw,
    go,
    move: (path) => go(path + location.search),
    remember,
  };

  // Called with no request when the app starts.
  function follow(request) {
    actions[request?.action ?? "redraw"](request?.address);
  }

  addEventListener("popstate", redraw);
  addEventListener("_dashprivate_pushstate", arrive); // sent by dcc.Link and Mantine's links
  document.addEventListener("click", ({ target }) => {
    const address = target.closest("[data-tour]")?.dataset.tour;
    if (address !== undefined) address ? go(address) : endTour();
  });

  window.dash_clientside = { ...window.dash_clientside, navigation: { follow, go, redraw, remember } };
})();
