/* Fills the parameters that get no argument: the lengths that go with pointers. */

/* One way to call a function. */
typedef struct {
    const Function *function;
    int count, cost;
    /* For each parameter: its argument, or else a length, or else rows to give the lengths of. */
    Value arguments[MOST_PARAMETERS], rows[MOST_PARAMETERS];
    long lengths[MOST_PARAMETERS];
    /* One more than the parameter through which the length of the result comes back, or 0. */
    int result_length;
} Plan;

/* A size that the function may want to be told. */
typedef struct {
    int parameter, is_columns;
    long length;
} Size;

enum { WITH_STRINGS = 1, WITH_FIXED_COLUMNS = 2, WITHOUT_COLUMNS = 4, CHOICES_OF_SIZES = 8 };

static int points_to_integer(const Type *type) {
    return type->kind == GRADER_POINTER && is_integer(type->parts[0]);
}

static int list_sizes(const Plan *plan, int choice, Size *sizes) {
    int count = 0;
    for (int at = 0; at < plan->count; at++) {
        const Type *type = plan->function->parameters[at].type;
        const Value value = plan->arguments[at];
        if (!value || type->kind != GRADER_POINTER || list_fields(type->parts[0]).is_list) continue;
        const Type *item = type->parts[0];
        const int is_string = *value == 's' || (*value == 'n' && item->kind == GRADER_CHAR);
        if (is_string && !(choice & WITH_STRINGS)) continue;
        sizes[count++] = (Size){at, 0, (long)grader_count(value)};
        if (!is_row(item) || (choice & WITHOUT_COLUMNS)) continue;
        const int is_fixed = item->kind == GRADER_ARRAY && item->size;
        const int has_strings = item->parts[0]->kind == GRADER_CHAR;
        if ((is_fixed || has_strings) && !(choice & WITH_FIXED_COLUMNS)) continue;
        sizes[count++] = (Size){at, 1, *value == 'n' ? 0 : columns_of(value)};
    }
    return count;
}

/* A length follows its pointer, unless the types or the names show that it is elsewhere. */
static int cost_of_place(const Plan *plan, int at, int pointer) {
    const Parameter *parameters = plan->function->parameters;
    const char *name = parameters[at].name;
    int cost = at < pointer ? 2 : 0;
    for (int between = pointer + 1; between < at; between++) {
        if (plan->arguments[between] && parameters[between].type->kind != GRADER_POINTER) cost = 4;
    }
    if (is_named_as_length(name)) return cost;
    return cost + (is_named(name, "x k v val value item *target *key *index *needle") ? 12 : 4);
}

static int give_size(Plan *plan, int at, Size size) {
    const Type *type = plan->function->parameters[at].type;
    if (type->kind == GRADER_POINTER) {
        plan->rows[at] = plan->arguments[size.parameter];
        return size.is_columns ? 0 : MISFIT;
    }
    if (size.length < 0 || (plan->lengths[at] >= 0 && plan->lengths[at] != size.length)) {
        return UNCLEAR;
    }
    plan->lengths[at] = size.length;
    return holds(type, (Integer){.magnitude = (Magnitude)size.length}) ? 0 : MISFIT;
}

/* The sizes go to the free parameters in order. Several lists may share them, if they agree. */
static int give_sizes(Plan *plan, int choice, const int *free_ones, int free_count) {
    const Parameter *parameters = plan->function->parameters;
    Size sizes[2 * MOST_PARAMETERS];
    const int count = list_sizes(plan, choice, sizes);
    if (count < free_count || count % free_count) return MISFIT;
    for (int at = 0; at < plan->count; at++) plan->lengths[at] = -1;
    int cost = (choice & WITH_STRINGS) ? 3 : 0;
    for (int at = 0; at < count; at++) {
        const Size size = sizes[at];
        int receiver = free_ones[at % free_count];
        /* The columns may come first, as in `width, height`. */
        const int rows = at - size.is_columns;
        if (rows + 1 < count && sizes[rows + 1].is_columns &&
            is_named(parameters[free_ones[rows % free_count]].name, "w *col *width")) {
            receiver = free_ones[(rows + !size.is_columns) % free_count];
        }
        const int bound = parameters[size.parameter].bounds[size.is_columns] - 1;
        if (bound >= 0 && !plan->arguments[bound]) {
            receiver = bound;
        } else if (at < free_count) {
            cost = both(cost, cost_of_place(plan, receiver, size.parameter));
        }
        cost = both(cost, give_size(plan, receiver, size));
    }
    for (int at = 0; at < free_count; at++) {
        if (plan->lengths[free_ones[at]] < 0 && !plan->rows[free_ones[at]]) cost = both(cost, UNCLEAR);
    }
    return cost;
}

/* In `a[rows][columns]` every row must be as long as the function will take it to be. */
static int check_columns(const Plan *plan) {
    for (int at = 0; at < plan->count; at++) {
        const int bound = plan->function->parameters[at].bounds[1] - 1;
        const Value rows = plan->arguments[at];
        if (bound < 0 || !rows || !is_sequence(rows) || !grader_count(rows)) continue;
        const Value given = plan->arguments[bound];
        const long columns = given ? (long)integer_of(given).magnitude : plan->lengths[bound];
        if (columns < 0 || columns != columns_of(rows)) return UNCLEAR;
    }
    return 0;
}

/* Returns the cost. */
static int fill_lengths(Plan *plan) {
    const Function *function = plan->function;
    int free_ones[MOST_PARAMETERS], free_count = 0;
    for (int at = plan->count - 1; at >= 0 && function->returns_pointer; at--) {
        if (plan->arguments[at]) break;
        const Parameter *parameter = &function->parameters[at];
        const int is_written = parameter->is_reference ? is_integer(parameter->type)
                                                       : points_to_integer(parameter->type) &&
                                                             !parameter->type->is_read_only;
        /* Any other pointer may be a buffer for the result itself. */
        const int may_be_length = !is_named(parameter->name, "out output res result dst dest *buf") ||
                                  is_named_as_length(parameter->name);
        if (is_written && may_be_length && !plan->result_length) {
            plan->result_length = at + 1;
        }
    }
    for (int at = 0; at < plan->count; at++) {
        const Parameter *parameter = &function->parameters[at];
        if (plan->arguments[at] || at + 1 == plan->result_length) continue;
        const int takes_rows = points_to_integer(parameter->type) && is_named(parameter->name, "*col");
        if (!is_integer(parameter->type) && !takes_rows) return MISFIT;
        free_ones[free_count++] = at;
    }
    if (!free_count) {
        Size sizes[2 * MOST_PARAMETERS];
        return both(list_sizes(plan, 0, sizes) ? 8 : 0, check_columns(plan));
    }
    Plan best = *plan;
    best.cost = MISFIT;
    for (int choice = 0; choice < CHOICES_OF_SIZES; choice++) {
        Plan tried = *plan;
        tried.cost = give_sizes(&tried, choice, free_ones, free_count);
        tried.cost = both(tried.cost, check_columns(&tried));
        if (tried.cost < best.cost) best = tried;
    }
    *plan = best;
    return best.cost;
}
