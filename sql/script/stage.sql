{{>load/stage}}
