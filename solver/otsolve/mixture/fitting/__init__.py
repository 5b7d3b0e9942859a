"""What the learners share: the sample, what a ranking produces, and the fit of one to the other."""
