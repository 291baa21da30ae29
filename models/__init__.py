"""The ONNX weights, installed as `vision.weights`."""
