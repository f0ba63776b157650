// How tables print probabilities and effects; as in dashboard/figures/words.py.
window.dashAgGridFunctions = {
  ...window.dashAgGridFunctions,

  chance(value) {
    if (value == null) return "";
    if (value < 0.01) return "<1%";
    return value > 0.99 ? ">99%" : `${Math.round(100 * value)}%`;
  },

  signed(value) {
    if (value == null) return "";
    if (Math.abs(value) < 1e-11) return "0";
    const digits = Math.abs(value).toLocaleString("en", { maximumSignificantDigits: 2 });
    return (value > 0 ? "+" : "−") + digits;
  },

  amount: (value) => value?.toLocaleString("en", { maximumSignificantDigits: 4 }),
};

window.dash_clientside = {
  ...window.dash_clientside,
  tables: {
    search: (text, id) => void dash_ag_grid.getApi(id).setGridOption("quickFilterText", text),
  },
};
