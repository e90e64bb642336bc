{{! Makes what failing.sql calls, where it needs anything. }}
