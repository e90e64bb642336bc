/* FORWARD */
#include "history/migrate/migrate.h"
