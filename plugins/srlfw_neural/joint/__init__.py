"""The joint stage: one pass of a pretrained encoder, and a small head for each layer.

`stage` has its options, and `heads` turns sentences into arrays and scores back into annotation. `network`
and `training` are PyTorch. `export` turns what was trained into ONNX graphs, which `labeling` runs.
"""
