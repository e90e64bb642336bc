/* FORWARD */
#include "history/store/store.h"
