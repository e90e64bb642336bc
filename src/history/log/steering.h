/* FORWARD */
#include "history/log/log.h"
