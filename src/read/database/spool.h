/* FORWARD */
#include "source/database/database.h"
