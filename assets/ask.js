// The Ask page's controls hold the question. One request is under way at a time and the newest
// question goes next, so answers keep coming during a drag and cannot arrive out of order.
(() => {
  const PAUSE = 150; // milliseconds without a change before the slower panels follow
  const GIVE_UP = 3000; // on a request, so that a lost one does not block the next
  let newest = { number: 0 };
  let sent = null;
  let timer;

  const warp = (scale, value) => (scale.log ? Math.log(Math.max(value, 0) + scale.offset) : value);

  function positionOf(scale, value) {
    const [start, end] = [warp(scale, scale.least), warp(scale, scale.most)];
    const share = (warp(scale, value) - start) / (end - start) || 0;
    return Math.round(scale.steps * Math.min(Math.max(share, 0), 1));
  }

  function valueAt(scale, position) {
    const [start, end] = [warp(scale, scale.least), warp(scale, scale.most)];
    const warped = start + ((end - start) * position) / scale.steps;
    const value = scale.log ? Math.exp(warped) - scale.offset : warped;
    return position ? Number(value.toPrecision(scale.digits)) : scale.least;
  }

  // Keeps a row's slider, number box and buttons in step. The box holds the value.
  function link(position, value, _low, _high, scale) {
    const { callback_context: context, no_update: same } = dash_clientside;
    const kind = context.triggered.length === 1 && context.triggered_id?.type.slice("ask-".length);
    if (kind === "low" || kind === "high") return [positionOf(scale, scale[kind]), `${scale[kind]}`];
    const placed = positionOf(scale, Number(value === "low" || value === "high" ? scale[value] : value));
    if (kind === "slider") return [same, position === placed ? same : `${valueAt(scale, position)}`];
    return [placed, same];
  }

  function mark(state) {
    const page = document.querySelector(".ask");
    if (page) page.dataset.state = state;
    return page;
  }

  function send() {
    if (!mark("asking")) return;
    sent = { ...newest, at: Date.now() };
    dash_clientside.set_props("ask-sent", { data: newest });
  }

  function collect(_values, _states, history, sample, project) {
    const query = { ...(sample && { sample }), ...history };
    for (const { id, value } of dash_clientside.callback_context.inputs_list.slice(0, 2).flat()) {
      if ((value ?? "") !== "") query[`e.${decodeURIComponent(id.name)}`] = value;
    }
    const fresh = !document.querySelector(".ask")?.dataset.state;
    if (!fresh && JSON.stringify(query) === JSON.stringify(newest.query)) return query;
    newest = { query, project, number: newest.number + 1 };
    clearTimeout(timer);
    if (fresh || !sent || Date.now() - sent.at > GIVE_UP) setTimeout(send);
    return query;
  }

  function answered(number) {
    if (number !== sent?.number) return;
    sent = null;
    if (number !== newest.number) return send();
    if (!mark("answered")) return;
    timer = setTimeout(settle, PAUSE);
  }

  function settle() {
    if (!mark("settled")) return;
    const search = String(new URLSearchParams(newest.query)).replaceAll("%3A", ":");
    if (location.pathname.endsWith("/ask")) {
      dash_clientside.navigation.remember(search && `?${search}`);
    }
    dash_clientside.set_props("ask-settled", { data: newest });
    dash_clientside.set_props("last-question", { data: newest });
  }

  window.dash_clientside = { ...window.dash_clientside, ask: { link, collect, answered } };
})();
