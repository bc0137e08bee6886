"""The default model: `default.psl`, the signals that it observes, and its calibration."""
