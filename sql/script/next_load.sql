{{>log/next_load}}
