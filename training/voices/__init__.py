"""The data, net and training of the speaker model, which finds who started a call and when."""
