/* FORWARD */
#include "history/ask/ask.h"
