"""The heads' answers that no ONNX graph can hold. Trained and exported models share this code."""
