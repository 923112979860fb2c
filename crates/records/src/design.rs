//! How a data set is split into training and test rows.
