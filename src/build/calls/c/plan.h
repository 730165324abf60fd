/* Chooses the function to call and the parameter for each argument, or says why there is none. */

/* The best plan so far, and whether another is as good. */
typedef struct {
    Plan plan;
    int has_rival;
    /* Why the function that came nearest cannot be called, and how near that was. */
    char sentence[MOST_SENTENCE];
    int nearness;
} Choice;

enum { BY_COUNT = 1, BY_ARGUMENT, IN_DOUBT };

__attribute__((format(printf, 3, 4))) static void complain(Choice *choice, int nearness,
                                                           const char *format, ...) {
    if (nearness <= choice->nearness) return;
    choice->nearness = nearness;
    va_list values;
    va_start(values, format);
    vsnprintf(choice->sentence, sizeof choice->sentence, format, values);
    va_end(values);
}

static void complain_of_argument(Choice *choice, const Parameter *parameter, Value argument) {
    const Value value = misfit_value;
    const size_t count = grader_count(value);
    const char *plural = count == 1 ? "" : "s";
    char what[80];
    if (*value == 'i' || *value == 'd') {
        const int length = (int)(grader_next(value) - value - 2);
        snprintf(what, sizeof what, "the %s %.*s%s", *value == 'i' ? "number" : "decimal number",
                 length < 40 ? length : 40, value + 1, length > 40 ? "..." : "");
    } else if (*value == 's') {
        snprintf(what, sizeof what, "a string of %zu byte%s", count, plural);
    } else if (is_sequence(value)) {
        const char *kind = *value == '[' ? "list" : *value == '(' ? "tuple" : "set";
        snprintf(what, sizeof what, "a %s of %zu item%s", kind, count, plural);
    } else {
        snprintf(what, sizeof what, "%s", *value == '{' ? "a map" : *value == 'n' ? "null" : "a boolean");
    }
    complain(choice, BY_ARGUMENT, "The parameter `%s` cannot hold %s%s.", parameter->text, what,
             value == argument ? "" : ", which is in its argument");
}

static void consider(Choice *choice, const Plan *plan) {
    const Plan *best = &choice->plan;
    const int gap = best->function ? plan->function->rank - best->function->rank : -1;
    /* Of two that rank alike, one that is in doubt gives way to one that fits. */
    if (gap < 0 || (gap == 0 && plan->cost < best->cost)) {
        choice->plan = *plan;
        choice->has_rival = 0;
    } else if (gap == 0 && plan->cost == best->cost) {
        /* The instances of one template come in the order in which they are preferred. */
        choice->has_rival |= plan->function == best->function || !plan->function->is_template ||
                             !best->function->is_template;
    }
}

static void doubt(Choice *choice, const Function *function) {
    consider(choice, &(Plan){.function = function, .cost = UNCLEAR});
}

/* `chosen` has a bit for each of the first `count` parameters that gets an argument. */
static void try_plan(Choice *choice, const Function *function, int count, unsigned chosen,
                     Value arguments) {
    Plan plan = {.function = function, .count = count};
    Value argument = grader_first(arguments);
    for (int at = 0; at < count; at++) {
        const Type *type = function->parameters[at].type;
        if (chosen >> at & 1) {
            plan.arguments[at] = argument;
            argument = grader_next(argument);
        } else if (!is_integer(type) && !points_to_integer(type)) {
            return;
        }
    }
    int cost = fill_lengths(&plan);
    if (cost == MISFIT) return;
    const Parameter *doubted = NULL;
    for (int at = 0; at < count; at++) {
        const Parameter *parameter = &function->parameters[at];
        const int own = plan.arguments[at] ? fit(parameter->type, plan.arguments[at]) : 0;
        if (own == MISFIT) {
            complain_of_argument(choice, parameter, plan.arguments[at]);
            if (!function->is_template) return;
            complain(choice, IN_DOUBT, "The grader cannot tell which types to give the template.");
        }
        if (own == UNCLEAR && !doubted) doubted = parameter;
        cost = both(cost, own);
    }
    if (doubted) {
        complain(choice, IN_DOUBT, "The grader cannot tell how to pass an argument as `%s`.",
                 doubted->text);
    } else if (cost == UNCLEAR) {
        complain(choice, IN_DOUBT, "The grader cannot tell which lengths to pass with the lists.");
    }
    /* As in C++, a template gives way to a function that fits as well. */
    const int defaults = function->count - count;
    plan.cost = cost >= UNCLEAR ? UNCLEAR : 64 * cost + 2 * defaults + function->is_template;
    consider(choice, &plan);
}

/* Whether a parameter beyond the arguments may be where the function leaves its answer. */
static int may_have_output(const Function *function, int given) {
    for (int at = 0; at < function->count && function->count > given; at++) {
        const Parameter *parameter = &function->parameters[at];
        const int is_written = parameter->type->kind == GRADER_POINTER && !parameter->type->is_read_only;
        if (is_written && (at >= given || is_named(parameter->name, "*out *res *dst *dest *buf"))) {
            return 1;
        }
    }
    return 0;
}

static void try_function(Choice *choice, const Function *function, Value arguments) {
    const int given = (int)grader_count(arguments);
    if (!function->callers[function->count]) {
        complain(choice, IN_DOUBT, "The grader cannot tell how to call %s as it is written.",
                 function->target);
        doubt(choice, function);
        return;
    }
    for (int count = function->count; count >= given && function->callers[count]; count--) {
        for (unsigned chosen = 0; chosen < 1u << count; chosen++) {
            if (__builtin_popcount(chosen) != given) continue;
            try_plan(choice, function, count, chosen, arguments);
        }
        if (!count) break;
    }
    complain(choice, BY_COUNT, "%s has %d parameter%s, and the call has %d argument%s.",
             function->target, function->count, function->count == 1 ? "" : "s", given,
             given == 1 ? "" : "s");
}

static void *make_length(const Plan *plan, int at) {
    const Type *type = plan->function->parameters[at].type;
    const Type *integer = type->kind == GRADER_POINTER ? type->parts[0] : type;
    const Value rows = plan->rows[at];
    char *place = allocate(rows ? grader_count(rows) : 1, integer->size), *next = place;
    if (at + 1 == plan->result_length) {
        result_length_type = integer;
        result_length = place;
    } else if (!rows) {
        store_integer(integer, (Integer){.magnitude = (Magnitude)plan->lengths[at]}, place);
    } else if (*rows != 'n') {
        for EACH(row, rows) {
            store_integer(integer, (Integer){.magnitude = grader_count(row)}, next);
            next += integer->size;
        }
    }
    if (type == integer) return place;
    char **pointer = allocate(1, sizeof *pointer);
    *pointer = place;
    return pointer;
}

static int is_told_length(const Plan *plan, Value list) {
    for (int at = 0; at < plan->count && is_sequence(list); at++) {
        const Parameter *parameter = &plan->function->parameters[at];
        const Value given = plan->arguments[at];
        if (!is_integer(parameter->type)) continue;
        if (given && (*given != 'i' || !is_named_as_length(parameter->name))) continue;
        const long length = given ? (long)integer_of(given).magnitude : plan->lengths[at];
        if (length == (long)grader_count(list)) return 1;
    }
    return 0;
}

static void call_function(Value name, Value arguments) {
    static Choice choice;
    int has_output = 0;
    for (const Function *function = functions; function; function = function->next) {
        if (function->code || !is_text(name, function->target)) continue;
        try_function(&choice, function, arguments);
        has_output |= may_have_output(function, (int)grader_count(arguments));
    }
    const Plan *plan = &choice.plan;
    if (!choice.nearness) {
        grader_start_reply("missing");
        grader_finish();
    }
    if (!plan->function && has_output) {
        refuse("unclear", "The function has more parameters than the call has arguments. "
                          "It may give its answer through a pointer.");
    }
    if (!plan->function) refuse("misfit", choice.sentence);
    if (plan->cost == UNCLEAR) refuse("unclear", choice.sentence);
    if (choice.has_rival) refuse("unclear", "There are two equally good ways to make this call.");

    static void *places[MOST_PARAMETERS];
    for (int at = 0; at < plan->count; at++) {
        const Type *type = plan->function->parameters[at].type;
        const Value argument = plan->arguments[at];
        places[at] = argument ? make_argument(type, argument, is_told_length(plan, argument))
                              : make_length(plan, at);
    }
    plan->function->callers[plan->count](places);
}
