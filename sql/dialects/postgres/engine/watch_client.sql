{{! Frees the locks of a killed load at once. Not every server has this setting. }}
SET client_connection_check_interval = '1s'
