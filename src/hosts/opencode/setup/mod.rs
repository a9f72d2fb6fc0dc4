//! Installing the plugin, and telling whether it is installed as this version expects.
