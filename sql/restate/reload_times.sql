SELECT stated_at FROM ({{>coverage/standing}}) standing WHERE mode = 'reload'
