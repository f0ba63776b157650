// On the Model page, moving the slider switches off the automatic number of modules.
window.dash_clientside = { ...window.dash_clientside, model: { chooseByHand: () => false } };
