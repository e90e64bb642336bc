/* FORWARD */
#include "history/erase/erase.h"
