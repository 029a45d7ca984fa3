"""What a model needs to answer. An export copies this folder, so its imports are relative."""
