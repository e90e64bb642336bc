/* FORWARD */
#include "model/document/document.h"
