"""Natural language to statement trees and back."""
