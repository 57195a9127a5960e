require_relative "pricing"

module Shop
  Line = Struct.new(:name, :cents, :count)

  # The lines that a customer means to buy.
  class Cart < Priced
    MAX_LINES = 1_000
    SIZES = %i[empty small large].freeze
    HELP = <<~TEXT
      A cart holds up to #{MAX_LINES} lines.
    TEXT

    def self.of(*lines)
      lines.each_with_object(Cart.new) { |line, cart| cart.add(line) }
    end

    def initialize
      super()
      @lines = []
    end

    def add(line)
      raise ArgumentError, "No room for #{line&.name}" if full?

      @lines << line unless line.name =~ /\A\s*\z/
    end

    def total
      with_tax(@lines.sum { |line| line.cents * line.count })
    rescue TypeError
      0
    end

    private

    def full?
      case @lines.size
      when 0...MAX_LINES then false
      else true
      end
    end
  end
end
