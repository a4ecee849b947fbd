"""Files on this machine: a project's folder, encodings, downloads, and erasing for good."""
