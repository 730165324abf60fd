package grader_tests;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.platform.commons.support.ReflectionSupport;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestExecutionResult.Status;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs tests of JUnit 5 through the platform's launcher. An id is the platform's own. */
final class Junit5 implements Framework, TestExecutionListener {
    private final Launcher launcher = LauncherFactory.create();
    private Map<Class<?>, String> classes;
    private Progress progress;
    private TestPlan plan;
    /** The launcher would swallow it if a listener threw it. */
    private Throwable engineFailure;

    /** It must fail. */
    static final class OurTest {
        @Test
        void fails() {
            Assertions.assertEquals("one", "other");
        }
    }

    @Override
    public boolean failsOurTest() {
        boolean[] hasPassed = {false};
        TestPlan ours = discover(Collections.singletonList(DiscoverySelectors.selectClass(OurTest.class)));
        launcher.execute(ours, new TestExecutionListener() {
            @Override
            public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                hasPassed[0] |= test.isTest() && result.getStatus() == Status.SUCCESSFUL;
            }
        });
        return !hasPassed[0];
    }

    @Override
    public boolean assertionsFail() {
        try {
            Assertions.assertEquals(1, 2);
            return false;
        } catch (AssertionError expected) {
            return true;
        }
    }

    @Override
    public void run(Map<Class<?>, String> classes, Progress progress) {
        this.classes = classes;
        this.progress = progress;
        List<DiscoverySelector> selectors = new ArrayList<>();
        for (Class<?> type : classes.keySet()) {
            // A @Nested class is found through the class around it.
            if (!type.isMemberClass() || Modifier.isStatic(type.getModifiers())) {
                selectors.add(DiscoverySelectors.selectClass(type));
            }
        }
        plan = discover(selectors);
        if (!progress.wantsAll()) {
            // Only its id picks one run of a parameterized test. The whole plan gives the order.
            selectors.clear();
            forEachMethod(method -> progress.askedFor(method.getUniqueId())
                    .forEach(item -> selectors.add(DiscoverySelectors.selectUniqueId(item.id))));
            plan = discover(selectors);
        }
        forEachMethod(method -> {
            progress.askedFor(method.getUniqueId()).forEach(progress::expect);
            if (progress.wants(method.getUniqueId())) {
                progress.expect(describe(method));
            }
        });
        launcher.execute(plan, this);
        if (engineFailure != null) {
            throw new IllegalStateException(engineFailure);
        }
    }

    private TestPlan discover(List<? extends DiscoverySelector> selectors) {
        return launcher.discover(LauncherDiscoveryRequestBuilder.request()
                .selectors(selectors)
                .filters(EngineFilter.excludeEngines("junit-vintage", "junit-platform-suite"))
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
                .build());
    }

    private void forEachMethod(Consumer<TestIdentifier> action) {
        plan.getRoots().forEach(engine -> plan.getChildren(engine).forEach(child -> forEachLeaf(child, action)));
    }

    private void forEachLeaf(TestIdentifier node, Consumer<TestIdentifier> action) {
        if (plan.getChildren(node).isEmpty()) {
            action.accept(node);
        }
        plan.getChildren(node).forEach(child -> forEachLeaf(child, action));
    }

    private Item describe(TestIdentifier test) {
        Item item = new Item(test.getUniqueId());
        item.isGroup = !test.isTest();
        // From the test up to its method. Each step down from there is numbered, and has a title.
        String numbers = "";
        String titles = "";
        TestIdentifier node = test;
        for (String id; (id = node.getUniqueId()).matches(".*:#\\d+]"); node = plan.getParent(node).get()) {
            numbers = "[" + id.substring(id.lastIndexOf('#') + 1) + numbers;
            titles = " " + node.getDisplayName() + titles;
        }
        Object source = node.getSource().orElse(null);
        if (!(source instanceof MethodSource)) {
            item.name = node.getDisplayName() + numbers;
            return item;
        }
        MethodSource method = (MethodSource) source;
        item.name(method.getClassName(), method.getMethodName() + numbers);
        boolean hasTitle = !node.getDisplayName().startsWith(method.getMethodName() + "(");
        if (hasTitle || !titles.isEmpty()) {
            item.title = (hasTitle ? node.getDisplayName() : method.getMethodName()) + titles;
        }
        classes.forEach((type, file) -> {
            if (type.getName().equals(method.getClassName())) {
                item.file = file;
                Method found = ReflectionSupport
                        .findMethod(type, method.getMethodName(), method.getMethodParameterTypes()).orElse(null);
                item.read(found == null ? Collections.emptyList() : Arrays.asList(found.getAnnotations()));
            }
        });
        return item;
    }

    @Override
    public void dynamicTestRegistered(TestIdentifier test) {
        test.getParentId().ifPresent(progress::forget);
        if (test.isTest() && progress.wants(test.getUniqueId())) {
            Item item = describe(test);
            progress.expect(item);
            progress.start(item);
        }
    }

    @Override
    public void executionStarted(TestIdentifier node) {
        progress.startNextIn(node.getUniqueId());
    }

    @Override
    public void executionSkipped(TestIdentifier node, String reason) {
        progress.skipAll(progress.pendingIn(node.getUniqueId()), reason, this);
        node.getParentId().ifPresent(progress::startNextIn);
    }

    @Override
    public void executionFinished(TestIdentifier node, TestExecutionResult result) {
        Throwable thrown = result.getThrowable().orElse(null);
        List<Item> items = progress.pendingIn(node.getUniqueId());
        if (!node.getParentId().isPresent()) {
            engineFailure = thrown == null ? engineFailure : thrown;
        } else if (result.getStatus() == Status.ABORTED) {
            progress.skipAll(items, thrown == null ? null : thrown.getMessage(), this);
        } else if (node.isTest()) {
            for (Item item : items) {
                if (result.getStatus() == Status.FAILED) {
                    item.fail(thrown == null ? new AssertionError() : thrown);
                }
                progress.end(item, this);
            }
        } else if (thrown == null && items.size() == 1 && items.get(0).isGroup) {
            // A factory that made no tests.
            progress.forget(items.get(0).id);
        } else {
            progress.endAll(items, thrown, this);
        }
        node.getParentId().ifPresent(progress::startNextIn);
    }
}
