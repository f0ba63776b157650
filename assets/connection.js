// Dash fails silently when its server is gone or a sign-in has ended, which would leave an old
// answer beside a new question.
(() => {
  const send = window.fetch;
  const root = JSON.parse(document.getElementById("_dash-config").text).requests_pathname_prefix;
  let wasSignedIn = false;

  function warn() {
    if (document.getElementById("lost")) return;
    const banner = Object.assign(document.createElement("div"), { id: "lost", role: "alert" });
    banner.textContent =
      "CROM3TOP did not answer, so this page may be out of date. Check that it is still running, then reload. Your projects are safe.";
    document.body.append(banner);
  }

  // Given a reply's X-Signed-In header, says whether this tab is leaving for the sign-in page.
  function leaveIfSignedOut(signedIn) {
    wasSignedIn ||= signedIn === "yes";
    if (!wasSignedIn || signedIn !== "no") return false;
    const next = location.pathname + location.search;
    location.replace(`${root}sign-in?${new URLSearchParams({ next })}`);
    return true;
  }

  window.fetch = async (...request) => {
    try {
      const response = await send(...request);
      if (leaveIfSignedOut(response.headers.get("X-Signed-In"))) return new Promise(() => {});
      if (!response.ok) warn();
      return response;
    } catch (error) {
      if (error.name !== "AbortError") warn();
      throw error;
    }
  };

  window.dash_clientside = { ...window.dash_clientside, connection: { leaveIfSignedOut } };
})();
