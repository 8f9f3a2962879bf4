# Loaded through RUBYOPT. Joins a test runner as its reporter's class is defined.
require_relative "report"

module ForgeHook
  # Only the first run of a process is the project's. A later one is a test's own.
  def self.open_report(runner)
    return unless WATCH.enabled?

    WATCH.disable
    Report.new(runner)
  end

  module RSpecReporter
    def start(expected, *)
      @forge_expected = expected
      forge_report
      super
    end

    { example_passed: "passed", example_failed: "failed", example_pending: "skipped" }
      .each do |event, result|
        define_method(event) do |example|
          file = example.metadata[:rerun_file_path] || example.file_path
          outcome = ::RSpec.configuration.dry_run? ? "skipped" : result
          forge_report&.test(file, example.full_description, outcome)
          super(example)
        end
      end

    def notify_non_example_exception(exception, context)
      file = context[/while loading (\S+?)\.?(?: |$)/i, 1]
      file ? forge_report&.unloadable(file) : forge_report&.test(nil, context, "failed")
      super
    end

    def finish
      forge_report&.finish(forge_report.count >= (@forge_expected || 0))
      super
    end

    private

    def forge_report
      @forge_report ||= ForgeHook.open_report("rspec")
    end
  end

  module MinitestReporter
    def start
      @forge_report = ForgeHook.open_report("minitest")
      @forge_whole = true
      super
    end

    def record(result)
      owner = result.respond_to?(:klass) ? result.klass : result.class.name
      file = result.source_location&.first if result.respond_to?(:source_location)
      outcome = result.skipped? ? "skipped" : result.passed? ? "passed" : "failed"
      # A spec's number changes when another is put before it.
      @forge_report&.test(file, "#{owner}##{result.name.sub(/\Atest_\d{4}_/, "")}", outcome)
      super
    rescue Interrupt
      # This is how a reporter stops at the first failure.
      @forge_whole = false
      raise
    end

    def report
      @forge_report&.finish(@forge_whole)
      super
    end
  end

  module TestUnitMediator
    RESULTS = {
      "Test::Unit::Failure" => "failed",
      "Test::Unit::Error" => "failed",
      "Test::Unit::Pending" => "skipped",
      "Test::Unit::Omission" => "skipped",
    }.freeze

    def run(*)
      report = ForgeHook.open_report("test-unit")
      return super unless report

      expected = @suite.size
      forge_listen(report)
      super.tap { report.finish(report.count >= expected) }
    end

    private

    def forge_listen(report)
      results = {}

      add_listener(::Test::Unit::TestResult::FAULT) do |fault|
        result = RESULTS[fault.class.name]
        results[fault.test_name] = result if result && results[fault.test_name] != "failed"
      end
      add_listener(::Test::Unit::TestCase::FINISHED_OBJECT) do |test|
        file = test.class.instance_method(test.method_name).source_location&.first
        name = "#{test.class.name}##{test.name.delete_suffix("(#{test.class.name})")}"
        report.test(file, name, results.delete(test.name) || "passed")
      end
      # What is left failed outside any test, as in a class's `startup`.
      add_listener(self.class::FINISHED) do
        results.each { |name, result| report.test(nil, name, result) }
      end
    end
  end

  JOINS = {
    "RSpec::Core::Reporter" => RSpecReporter,
    "Minitest::CompositeReporter" => MinitestReporter,
    "Test::Unit::UI::TestRunnerMediator" => TestUnitMediator,
  }.freeze

  # A class may redefine its own `name`.
  NAME = Module.instance_method(:name)

  WATCH = TracePoint.new(:class) do |point|
    hook = JOINS[NAME.bind(point.self).call]
    point.self.prepend(hook) if hook
  end
  WATCH.enable
end
