"""The learners `thinc` and `encoder`: a BiLSTM over the features, and over a pretrained encoder."""
