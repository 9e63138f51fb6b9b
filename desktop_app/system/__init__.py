"""What any program needs of its machine: settings, keys, files, the network, tasks and threads."""
