//! Secrets in what people write, through every kind of request.
