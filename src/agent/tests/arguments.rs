//! Tool arguments as models really send them.
