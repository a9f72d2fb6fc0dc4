//! Files and queries that are easy to read wrongly.
