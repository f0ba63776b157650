// The Copy button beside an invitation. navigator.clipboard would be missing without https.
document.addEventListener("click", ({ target }) => {
  if (!target.matches(".accounts [data-copy]")) return;
  document.getElementById(target.dataset.copy).select();
  if (document.execCommand("copy")) target.textContent = "Copied";
});
