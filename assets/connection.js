// Dash fails silently when its server is gone, which would leave an old answer beside a new question.
(() => {
  const send = window.fetch;

  function warn() {
    if (document.getElementById("lost")) return;
    const banner = Object.assign(document.createElement("div"), { id: "lost", role: "alert" });
    banner.textContent =
      "CROM3TOP did not answer, so this page may be out of date. Check that it is still running, then reload. Your projects are safe.";
    document.body.append(banner);
  }

  window.fetch = async (...request) => {
    try {
      const response = await send(...request);
      if (!response.ok) warn();
      return response;
    } catch (error) {
      if (error.name !== "AbortError") warn();
      throw error;
    }
  };
})();
