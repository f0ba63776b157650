// Files go up one at a time as the body of a PUT: dcc.Upload would hold them in memory, silently.
(() => {
  let queue = Promise.resolve();

  function send(file, { upload: address, limit }, onProgress) {
    if (file.size > Number(limit)) {
      const sizes = `${Math.ceil(file.size / 1e6)} MB, and the limit is ${limit / 1e6} MB`;
      return { error: `${file.name} is ${sizes}. Compress it, or keep fewer rows.` };
    }
    return new Promise((resolve) => {
      const failed = {
        error: `${file.name} could not be sent. Check that it is a file, not a folder, and that CROM3TOP is still running; then reload and try again.`,
      };
      const request = new XMLHttpRequest();
      request.open("PUT", `${address}?name=${encodeURIComponent(file.name)}`);
      request.setRequestHeader("X-CSRFToken", document.cookie.match(/\b_csrf_token=([^;]*)/)?.[1]);
      request.responseType = "json";
      request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / (total || 1));
      request.onloadend = () => {
        dash_clientside.connection.leaveIfSignedOut(request.getResponseHeader("X-Signed-In"));
        resolve(request.response ?? failed);
      };
      request.send(file);
    });
  }

  function element(tag, properties) {
    return Object.assign(document.createElement(tag), properties);
  }

  function show(...children) {
    document.querySelector(".upload-status")?.replaceChildren(...children);
  }

  function showProgress(name, share) {
    const bar = element("progress", share < 1 ? { value: share } : {});
    show(element("span", { textContent: `${share < 1 ? "Sending" : "Reading"} ${name}…` }), bar);
  }

  function showErrors(errors) {
    show(...errors.map((text) => element("p", { className: "upload-error", textContent: text })));
  }

  // Drawing the page again replaces the status, so refusals wait for the new one.
  function redrawThen(action) {
    const old = document.querySelector(".upload-status");
    const observer = new MutationObserver(() => {
      if (old?.isConnected) return;
      observer.disconnect();
      action();
    });
    observer.observe(document.getElementById("page"), { childList: true, subtree: true });
    dash_clientside.navigation.redraw();
  }

  async function sendAll(files, target) {
    const replies = [];
    // Smallest first: a sample sheet then arrives before the tables that are matched against it.
    for (const file of files.sort((a, b) => a.size - b.size)) {
      showProgress(file.name, 0);
      replies.push(await send(file, target, (share) => showProgress(file.name, share)));
    }
    const errors = replies.flatMap((reply) => reply.error ?? []);
    const address = replies.find((reply) => reply.href)?.href;
    if (errors.length === replies.length) showErrors(errors);
    else if (address && !errors.length) dash_clientside.navigation.go(address);
    else redrawThen(() => showErrors(errors));
  }

  function enqueue(fileList, zone) {
    const files = [...fileList];
    queue = queue.then(() => sendAll(files, zone.dataset));
  }

  document.addEventListener("click", ({ target }) => {
    const zone = target.closest("[data-upload]");
    if (!zone) return;
    const input = element("input", { type: "file", multiple: true });
    input.onchange = () => enqueue(input.files, zone);
    input.click();
  });

  // The whole window takes a drop: a near miss would otherwise open the file in place of the app.
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      const zone = document.querySelector("[data-upload]");
      zone?.classList.toggle("dragging", type === "dragover");
      if (zone && type === "drop") enqueue(event.dataTransfer.files, zone);
    });
  }
})();
