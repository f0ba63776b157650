"""Results in, Plotly figures or Cytoscape elements out."""
