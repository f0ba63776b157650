"""From a study to parameters and their calibration."""
