/* FORWARD */
#include "history/load/load.h"
