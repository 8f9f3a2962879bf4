# Writes one runner's report as JSON lines: see docs/extending.md. It loads no library, since Bundler
# refuses a gem that is already loaded in another version.
module ForgeHook
  HOOKS = File.dirname(__dir__)

  class Report
    attr_reader :count

    def initialize(runner)
      @count = 0
      @file = File.open("#{HOOKS}/reports/#{(Time.now.to_f * 1000).to_i}-#{$$}.jsonl", "ab")
      @file.sync = true
      add(event: "start", runner: runner)
      unhook
    end

    def test(file, name, result)
      @count += 1
      name = name.to_s.scrub.gsub(/:0x\h+/, "")
      add(event: "test", file: file && File.expand_path(file), name: name, result: result)
    end

    def unloadable(file)
      add(event: "unloadable", name: File.expand_path(file))
    end

    def finish(whole)
      add(event: "end", whole: whole)
    end

    private

    def add(fields)
      pairs = fields.compact.map { |key, value| %("#{key}":#{json(value)}) }
      @file.write("{#{pairs.join(",")}}\n")
    rescue IOError, SystemCallError
      # The report stays unfinished, which Forge notices. The tests must not.
    end

    def json(value)
      return value.to_s unless value.is_a?(String)

      text = value.dup.force_encoding("UTF-8").scrub
      %("#{text.gsub(/["\\\x00-\x1f]/) { |sign| format("\\u%04x", sign.ord) }}")
    end

    # Takes Forge out of the environment, and out of Bundler's copy of it.
    def unhook
      %w[PATH BUNDLER_ORIG_PATH PYTHONPATH].each do |name|
        change(name) { |list| list.split(":").reject { |entry| entry.start_with?(HOOKS) }.join(":") }
      end
      %w[RUBYOPT BUNDLER_ORIG_RUBYOPT].each do |name|
        change(name) { |options| options.sub("-r#{HOOKS}/ruby/hook.rb", "") }
      end
      change("NODE_OPTIONS") { |options| options.sub(%(--require "#{HOOKS}/node/preload.cjs"), "") }
    end

    def change(name)
      return unless ENV[name]

      value = yield(ENV[name]).strip
      ENV[name] = value.empty? ? nil : value
    end
  end
end
