/* Tells how well a value fits a type. Of two overloads, the one that costs less is called. */

/* Costs that rule a call out. A misfit is certain, and so outweighs a doubt. */
enum { UNCLEAR = 1 << 20, MISFIT = 1 << 21 };

/* The innermost value that was last found not to fit. */
static Value misfit_value;

static int fit(const Type *type, Value value);

static int misfit(Value value) {
    misfit_value = value;
    return MISFIT;
}

static int worse(int one, int other) { return one > other ? one : other; }

/* The cost of two things together. */
static int both(int one, int other) {
    return worse(one, other) >= UNCLEAR ? worse(one, other) : one + other;
}

static int fit_integer(const Type *type, Value value) {
    const int is_char = type->kind == GRADER_CHAR;
    /* C keeps a truth value in an `int`, and a character too, as in `isalpha(int)`. */
    if (*value == 't' || *value == 'f') return IS_CPP ? misfit(value) : 12;
    if (*value == 's' && grader_count(value) == 1) {
        return is_char ? 3 : is_byte(type) || !IS_CPP ? 12 : misfit(value);
    }
    if (*value != 'i' || !holds(type, integer_of(value))) return misfit(value);
    if (is_char) return 12;
    const int width = type->size == sizeof(int) ? 0 : type->size > sizeof(int) ? 1 : 4;
    return width + 2 * (type->kind == GRADER_UNSIGNED);
}

static int fit_float(const Type *type, Value value) {
    if (*value != 'i' && *value != 'd') return misfit(value);
    const double size = __builtin_fabs(strtod(value + 1, NULL));
    const int is_infinite = *value == 'd' && size > DBL_MAX;
    if (!is_infinite && size > (type->size == sizeof(float) ? FLT_MAX : DBL_MAX)) {
        return misfit(value);
    }
    const int width = type->size == sizeof(double) ? 0 : type->size > sizeof(double) ? 1 : 2;
    return width + (*value == 'i' ? 8 : 0);
}

/* A string is taken for its characters. */
static int fit_items(const Type *item, Value value) {
    if (*value == 's' && is_byte(item)) return 4;
    if (item->kind == GRADER_UNKNOWN || item->kind == GRADER_VOID) return UNCLEAR;
    if (!is_sequence(value)) return misfit(value);
    int cost = 0;
    for EACH(each, value) {
        cost = worse(cost, fit(item, each));
        if (cost == MISFIT) return cost;
    }
    return both(cost, *value != '[');
}

/* Whether it is a struct that a pointer is likely to point to just one of, such as a list's node. */
static int is_linked(const Type *type) {
    int has_link = list_fields(type).is_list;
    for (int at = 0; type->kind == GRADER_STRUCT && at < type->count; at++) {
        const Type *part = type->parts[at];
        has_link |= part->kind == GRADER_POINTER && part->parts[0]->kind != GRADER_CHAR;
    }
    return has_link;
}

static int fit_pointer(const Type *item, Value value) {
    if (*value == 'n') return 1;
    if (*value == 's' && is_byte(item)) return 2;
    if (list_fields(item).is_list) return fit(item, value);
    if (is_linked(item)) return UNCLEAR;
    /* C has no map, so the student had to choose some other form for it. */
    if (*value == '{' && !is_sequence(value) && !IS_CPP) return UNCLEAR;
    const int cost = both(fit_items(item, value), 2);
    return item->kind == GRADER_STRUCT && cost == MISFIT ? UNCLEAR : cost;
}

static int fit_array(const Type *type, Value value) {
    const int cost = fit_items(type->parts[0], value);
    if (cost >= UNCLEAR || !type->size) return cost;
    const size_t count = grader_count(value), capacity = capacity_of(type);
    /* A `std::array` is used whole, and an array of C's has a length beside it. */
    if (count > capacity || (type->construct && count < capacity)) return misfit(value);
    /* Without room for a terminator it is a row of a board, or a word that is too long. */
    return *value == 's' && count == capacity && !type->construct ? UNCLEAR : both(cost, 1);
}

static int fit_fields(const Type *type, Value value) {
    if (!is_sequence(value) || grader_count(value) != (size_t)type->count) return misfit(value);
    int cost = *value == '(' ? 0 : 2, at = 0;
    for EACH(item, value) {
        cost = both(cost, fit(type->parts[at++], item));
        if (cost == MISFIT) break;
    }
    return cost;
}

static int fit_struct(const Type *type, Value value) {
    const ListFields fields = list_fields(type);
    const Integer length = {.magnitude = grader_count(value)};
    if (fields.is_list && (*value == 'n' || !holds(type->parts[fields.length], length))) {
        return UNCLEAR;
    }
    const int cost = fields.is_list ? fit(type->parts[fields.items], value) : fit_fields(type, value);
    /* A struct may stand for the value in some way of the student's own. */
    return cost == MISFIT ? UNCLEAR : cost;
}

static int fit_map(const Type *type, Value value) {
    if (*value != '{') return is_sequence(value) && !grader_count(value) ? 3 : misfit(value);
    int cost = 0, at = 0;
    for EACH(item, value) {
        cost = worse(cost, fit(type->parts[at++ % 2], item));
        if (cost == MISFIT) break;
    }
    return cost;
}

int grader_best_choice(const Type *variant, Value value) {
    int best = 0;
    for (int at = 1; at < variant->count; at++) {
        if (fit(variant->parts[at], value) < fit(variant->parts[best], value)) best = at;
    }
    return best;
}

static int fit(const Type *type, Value value) {
    switch (type->kind) {
    case GRADER_UNKNOWN: break;
    case GRADER_VOID: return *value == 'n' ? 0 : misfit(value);
    case GRADER_BOOL: return *value == 't' || *value == 'f' ? 0 : misfit(value);
    case GRADER_CHAR:
    case GRADER_SIGNED:
    case GRADER_UNSIGNED: return fit_integer(type, value);
    case GRADER_FLOAT: return fit_float(type, value);
    case GRADER_POINTER: return fit_pointer(type->parts[0], value);
    case GRADER_ARRAY: return fit_array(type, value);
    case GRADER_STRUCT: return fit_struct(type, value);
    case GRADER_STRING: return *value == 's' ? 0 : misfit(value);
    case GRADER_STRING_VIEW: return *value == 's' ? 1 : misfit(value);
    case GRADER_LIST: return fit_items(type->parts[0], value);
    case GRADER_GRID:
        if (is_sequence(value) && columns_of(value) < 0) return misfit(value);
        return both(fit_items(type->parts[0], value), 1);
    case GRADER_SET: {
        const int cost = fit_items(type->parts[0], value);
        return *value == '<' && cost < UNCLEAR ? cost - 1 : both(cost, 2);
    }
    case GRADER_MAP: return fit_map(type, value);
    case GRADER_TUPLE: return fit_fields(type, value);
    case GRADER_OPTIONAL: return *value == 'n' ? 0 : both(fit(type->parts[0], value), 1);
    case GRADER_VARIANT: return both(fit(type->parts[grader_best_choice(type, value)], value), 1);
    }
    return UNCLEAR;
}
