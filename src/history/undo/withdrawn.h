/* FORWARD */
#include "history/undo/undo.h"
